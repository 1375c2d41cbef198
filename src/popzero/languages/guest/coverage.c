/* Linked into a program that is compiled with -fsanitize-coverage=trace-pc. It counts how often
   each block runs, and writes the counts to the file "coverage" as the program ends. */
#include <stdint.h>
#include <stdio.h>

#ifdef __clang__
#define UNCOUNTED __attribute__((no_sanitize("coverage")))
#else
#define UNCOUNTED __attribute__((no_sanitize_coverage))
#endif

enum { SLOTS = 1 << 14 };
static unsigned char counts[SLOTS];

#ifdef __cplusplus
extern "C"
#endif
UNCOUNTED void __sanitizer_cov_trace_pc(void) {
    /* The distance from a fixed place is the same wherever the program is loaded. */
    uintptr_t block = (uintptr_t)__builtin_return_address(0) - (uintptr_t)counts;
    unsigned char *count = &counts[block % SLOTS];
    *count += *count < 255;
}

UNCOUNTED __attribute__((destructor)) static void write_counts(void) {
    FILE *file = fopen("coverage", "w");
    if (!file) return;
    for (int slot = 0; slot < SLOTS; slot++)
        if (counts[slot]) fprintf(file, "%d %d\n", slot, counts[slot]);
    fclose(file);
}

"""Starting programs, measuring them and killing them.

`runner` lives in the judge. It talks to a keeper: a small process of its own, made of `keeper`,
`watch`, `dialogue`, `relay` and one back end, `linux`, `portable` or `windows`. A keeper's memory
sets the floor of every figure it measures, so those modules import little, and this one nothing.
"""

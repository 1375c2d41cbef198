"""Starting programs, measuring them and killing them.

`runner` lives in the judge. It talks to a keeper: a small process of its own, made of `keeper`,
`watch`, `dialogue`, `relay` and one back end, `linux` or `portable`. A keeper's memory sets the
floor of every figure it measures, so those modules import very little, and this one nothing.
"""

# What find_package(runboard) finds within our own build, where the targets and functions exist already.

# The plugin, the command and the tests each compile these with their own flags.
SELECTION_SOURCES = $(wildcard selection/*.c selection/*/*.c)

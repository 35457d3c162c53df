# Each port's port.mk builds its libraries from these and from its own sources.
CORE_SOURCES := $(wildcard runtime/*.c)

include runtime/$(PORT)/port.mk

# A machine with a file of its own gets probes in line. Any other gets calls.
MACHINE := $(or $(filter x86_64 aarch64,$(firstword $(subst -, ,$(TARGET_NAME)))),portable)

PLUGIN_PORT_SOURCES := $(wildcard plugin/emit/linux/*.cc) plugin/emit/linux/machines/$(MACHINE).cc \
	plugin/emit/linux/machines/$(if $(filter portable,$(MACHINE)),forwarder,inline).cc

PLUGIN_PORT_SOURCES := $(wildcard plugin/baremetal/*.cc)

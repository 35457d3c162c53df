PLUGIN_PORT_SOURCES := $(wildcard plugin/emit/baremetal/*.cc)

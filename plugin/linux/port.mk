PLUGIN_PORT_SOURCES := $(wildcard plugin/linux/*.cc)

# The public headers get a folder of their own, so that a cross compiler is never pointed at
# /usr/include.
$(BUILD)/include/selprof/%.h: abi/%.h
	$(call step,COPY)
	cp $< $@

all: $(patsubst abi/%,$(BUILD)/include/selprof/%,$(wildcard abi/selprof*.h))

$(BUILD)/include/%.h: abi/%.h
	@mkdir -p $(@D)
	cp $< $@

all: $(BUILD)/include/selprof.h $(BUILD)/include/selprof_firmware.h

$(BUILD)/include/selprof.h: abi/selprof.h
	@mkdir -p $(@D)
	cp $< $@

all: $(BUILD)/include/selprof.h

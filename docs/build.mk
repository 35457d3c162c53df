MAN := $(BUILD)/share/man
MAN_PAGES := $(MAN)/man1/selprof.1 $(MAN)/man5/selprof-selection.5

# RHEL has no lowdown. The same two pages are installed as Markdown in any case.
ifneq ($(shell command -v lowdown || true),)
all: $(MAN_PAGES) $(MAN)/man5/selprof.5 $(MAN)/man1/selprof-cc.1
else
install: no-man-pages
.PHONY: no-man-pages
no-man-pages:
	@echo 'There are no man pages, as lowdown is not installed. See share/doc/selprof/docs/.'
endif

$(MAN)/man1/selprof.1: docs/command.md
$(MAN)/man5/selprof-selection.5: docs/selection.md

# A terminal has no typewriter font, so code is bold. What is to be typed keeps its minus signs, and
# is neither hyphenated nor stretched. lowdown sets a term by moving up a line, which fails where
# groff turns a page, so terms become .TP.
$(MAN_PAGES): docs/man.awk docs/build.mk
	$(call step,MAN)
	awk -f docs/man.awk $(filter %.md,$^) | lowdown -s -tman -o $@ --out-no-smarty \
		--parse-no-super --nroff-nolinks -M shiftheadinglevelby=-1 \
		-M title=$(shell echo $(basename $(@F)) | tr a-z A-Z) -M section=$(subst .,,$(suffix $@)) \
		-M 'source=selprof $(VERSION)' -M 'volume=selprof Manual'
	sed -i -e 's/\\fC/\\fB/g' -e '/^\./!s/-/\\-/g' -e '/^\.TH/a .nr HY 0\n.nh\n.ad l' $@
	sed -i -zE 's/\.LP\n([^\n]*\n)(\.if . \\\n\.sp [^\n]*\n){2}\.IP "" 5n\n/.TP\n\1/g' $@

$(MAN)/man5/selprof.5: $(MAN)/man5/selprof-selection.5
$(MAN)/man1/selprof-cc.1: $(MAN)/man1/selprof.1
$(MAN)/man5/selprof.5 $(MAN)/man1/selprof-cc.1:
	$(call step,MAN)
	echo .so $(<:$(MAN)/%=%) >$@

PICTURES := $(BUILD)/pictures
IMAGES := $(CURDIR)/docs/images

# Builds Duktape with the selection $1, and runs it into the folder $2 with the variables $3.
define profile_duktape
$(TARGET_CC) $$($(BUILD)/bin/selprof flags --cc $(TARGET_CC) $1) -O2 -I/usr/share/duktape \
	bench/programs/duktape_host.c /usr/share/duktape/duktape.c -lm -o $(PICTURES)/duktape
SELPROF_OUT=$(PICTURES)/$2 $3 $(PICTURES)/duktape bench/programs/mixed.js
endef

# This runs inside the folder, so that no picture shows the path of the checkout.
REPORT_PICTURE := cd $(PICTURES) && ../bin/selprof report

.PHONY: pictures

# The README shows this selection above its table.
TABLE_RULES := 'duk_bi_*_sort' 'duk_bi_json_*_helper' duk_regexp_match duk_heap_mark_and_sweep

# Both graphs are of the functions that `suggest` keeps.
pictures: all ## redraw docs/images/ from Duktape; needs duktape-dev, graphviz and chromium
	rm -rf $(PICTURES)
	mkdir -p $(PICTURES) $(IMAGES)
	$(call profile_duktape,configs/survey.sel,survey)
	$(BUILD)/bin/selprof suggest --budget 20% $(PICTURES)/survey >$(PICTURES)/hot.sel
	$(call profile_duktape,$(PICTURES)/hot.sel,run)
	$(REPORT_PICTURE) run --top 10 -o $(IMAGES)/graph.png
	$(REPORT_PICTURE) run -o report.html
	tools/headless-chromium --hide-scrollbars --window-size=1400,940 \
		--screenshot=$(IMAGES)/flame.png file://$(abspath $(PICTURES))/report.html
	printf '%s\n' $(TABLE_RULES) >$(PICTURES)/table.sel
	$(call profile_duktape,configs/standby.sel,table,SELPROF_SELECT=$(PICTURES)/table.sel)
	$(REPORT_PICTURE) table -o $(IMAGES)/table.txt

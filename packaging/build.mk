PREFIX ?= /usr/local
SHARE := $(BUILD)/share
DIST_NAME := selprof-$(VERSION)
DIST := $(BUILD)/$(DIST_NAME).tar.gz

# Packs the files whose names it reads, each ended by a NUL. The archive is reproducible.
ARCHIVE = LC_ALL=C sort -z | tar --create --null --no-recursion --files-from=- --format=gnu \
	--owner=0 --group=0 --numeric-owner --mode=a=rX,u+w --use-compress-program='gzip -9n'

# All that a compiler's plugin and runtime are built from, for `selprof setup`. The folders are
# among them so that a file's removal is noticed.
TARGET_SOURCES := Makefile $(shell find abi plugin runtime selection ! -name '.*' ! -name '*~')

$(SHARE)/selprof/sources.tar.gz: $(TARGET_SOURCES)
	$(call step,TAR)
	@printf '%s\0' $^ | $(ARCHIVE) --mtime=@0 --file=$@

CONFIGS := $(addprefix $(SHARE)/selprof/,$(shell find configs -type f ! -name build.mk))
MANUAL := $(addprefix $(SHARE)/doc/selprof/,README.md CHANGELOG.md LICENSE \
	$(wildcard docs/*.md docs/images/*))
COMPLETION := $(SHARE)/bash-completion/completions/selprof

define copy_file
$(call step,COPY)
@cp $< $@
endef

$(CONFIGS): $(SHARE)/selprof/%: %
	$(copy_file)
$(MANUAL): $(SHARE)/doc/selprof/%: %
	$(copy_file)
$(COMPLETION): packaging/completion.bash
	$(copy_file)
$(SHARE)/selprof/build-plugin: packaging/build-plugin
	$(copy_file)

all: $(CONFIGS) $(MANUAL) $(COMPLETION) $(addprefix $(SHARE)/selprof/,sources.tar.gz build-plugin)

.PHONY: install uninstall dist deb

# The script gets these through the environment, so they need no quoting for the shell.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

install: all ## copy build/ to PREFIX (/usr/local), under DESTDIR; TARGET_CC adds a compiler
	@packaging/install add $(BUILD)

uninstall: ## remove what `make install` has put in PREFIX, for every compiler
	@packaging/install remove

# In a checkout, git lists the sources and gives their date. In an unpacked archive, all files are
# sources and have that date already.
ifneq ($(wildcard .git),)
LIST_SOURCES := git ls-files -z
SOURCE_DATE_EPOCH ?= $(shell git log -1 --no-show-signature --format=%ct)
else
LIST_SOURCES := find . \( -name build -o -path ./$(BUILD) -o -name selprof.data \) -prune \
	-o ! -type d -printf '%P\0'
SOURCE_DATE_EPOCH ?= $(shell date -r LICENSE +%s)
endif

dist: ## pack the sources into build/selprof-VERSION.tar.gz
	@mkdir -p $(OBJ)
	@$(LIST_SOURCES) >$(OBJ)/dist-files
	@<$(OBJ)/dist-files $(ARCHIVE) --mtime=@$(SOURCE_DATE_EPOCH) \
		--transform='s,^,$(DIST_NAME)/,S' --file=$(DIST)
	@echo "Made $(DIST)"

deb: dist ## build a Debian package of that archive into build/
	@TARGET_CC='$(TARGET_CC)' packaging/build-deb $(DIST) $(VERSION)

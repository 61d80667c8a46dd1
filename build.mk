# The compile, link and lint rules behind the Makefile.

TEST_WARNINGS = -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers

ifdef SANITIZE
OUT = build/sanitized
PROGRAM = build/psdlab-sanitized
INSTRUMENT = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else ifdef FUZZ
OUT = build/fuzz
PROGRAM = build/fuzz/psdlab
CC = clang
INSTRUMENT = -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
else
OUT = build/plain
PROGRAM = build/psdlab
endif

include core/library.mk

APP_FLAGS := $(CORE_FLAGS) -Iexperiments -I$(OUT)/generated \
             $(call system_headers,gio-2.0 sqlite3 inih zlib libarchive)
TEST_FLAGS := $(APP_FLAGS) -Itests
APP_LIBS := $(shell pkg-config --libs gio-2.0 sqlite3 inih zlib libarchive) -lcsv $(CORE_LIBS)

APP_SOURCES := $(call find,experiments,*.c)
EMBEDDED := $(call find,experiments,*.sql) $(call find,experiments,*.css)
HEADERS := $(call find,core experiments,*.h)
BENCH_SOURCES := $(call find,scripts,*.c)
TEST_SOURCES := $(call find,tests,*.c)

MAIN_OBJECT := $(OUT)/experiments/cli/main.o
APP_OBJECTS := $(filter-out $(MAIN_OBJECT),$(call objects,$(APP_SOURCES)))
SUPPORT_OBJECTS := $(call objects,$(filter tests/support/%,$(TEST_SOURCES)))
UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(call find,tests,test_*.c))
GENERATED := $(patsubst %,$(OUT)/generated/%.inc,$(notdir $(EMBEDDED)))

.PHONY: program libraries unit-tests bench-programs lint format always
.SECONDARY:
.DELETE_ON_ERROR:
program: $(PROGRAM)
	@:
libraries: build/libpsdlab.so build/libpsdlab.a
	@:
unit-tests: $(UNIT_TESTS)
	@:
bench-programs: $(patsubst %.c,$(OUT)/%,$(BENCH_SOURCES))
	@:

$(CORE_OBJECTS): core/library.mk $(OUT)/flags
$(OUT)/tests/%.o: tests/%.c build.mk
	$(call say,CC) $(COMPILE) $(TEST_FLAGS) $(TEST_WARNINGS) -c $< -o $@
$(OUT)/%.o: %.c build.mk $(OUT)/flags | $(GENERATED) $(OUT)/generated/source.inc
	$(call say,CC) $(COMPILE) $(APP_FLAGS) $(WARNINGS) -c $< -o $@

$(OUT)/libpsdlab.a: $(CORE_OBJECTS)
	$(call say,AR) rm -f $@; $(AR) qcs $@ $^
$(OUT)/librunner.a: $(APP_OBJECTS)
	$(call say,AR) rm -f $@; $(AR) qcs $@ $^
ARCHIVES = $(OUT)/librunner.a $(OUT)/libpsdlab.a

# The archive that is installed shows only what psdlab.h declares.
build/libpsdlab.a: $(CORE_OBJECTS)
	$(call say,AR) $(LD) -r $^ -o $(OUT)/psdlab.o && objcopy --localize-hidden $(OUT)/psdlab.o && \
	    rm -f $@ && $(AR) qcs $@ $(OUT)/psdlab.o

$(PROGRAM): $(MAIN_OBJECT) $(ARCHIVES)
	$(call say,LD) $(LINK) $^ $(APP_LIBS) -o $@
$(UNIT_TESTS): %: %.o $(SUPPORT_OBJECTS) $(ARCHIVES)
	$(call say,LD) $(LINK) $^ -lcmocka $(APP_LIBS) -o $@
build/fuzz/fuzzer: $(call objects,tests/fuzz/entry.c tests/support/fuzz_targets.c) $(ARCHIVES)
	$(call say,LD) $(LINK) -fsanitize=fuzzer $^ $(APP_LIBS) -o $@
$(OUT)/scripts/%: $(OUT)/scripts/%.o $(ARCHIVES)
	$(call say,LD) $(LINK) $^ $(APP_LIBS) -o $@

# SQL and CSS files become C string literals.
vpath %.sql $(sort $(dir $(EMBEDDED)))
vpath %.css $(sort $(dir $(EMBEDDED)))
$(OUT)/generated/%.inc: %
	$(call say,GEN) sed -e 's/[\\"]/\\&/g' -e 's/.*/"&\\n"/' $< >$@

# These two are rewritten only when they change, so that an unchanged source rebuilds nothing.
keep_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
# The flags that can change a number. Paths are left out, since they differ between machines.
NUMERIC_FLAGS = $(filter-out -g% -W% -I% -isystem /% -ffile-prefix-map=% -fdebug-prefix-map=%, \
    $(CPPFLAGS) $(CFLAGS) $(INSTRUMENT) $(APP_FLAGS) $(LIBRARY_FLAGS) $(VECTOR_FLAGS) $(AVX2_FLAGS))
$(OUT)/flags: always
	@mkdir -p $(@D)
	@printf '%s\n' $(NUMERIC_FLAGS) >$@.new; $(keep_if_changed)
$(OUT)/generated/source.inc: $(OUT)/flags always
	@mkdir -p $(@D)
	@scripts/source_version.sh $< $(CORE_SOURCES) $(APP_SOURCES) $(EMBEDDED) $(HEADERS) >$@.new
	@$(keep_if_changed)

C_SOURCES := $(CORE_SOURCES) $(APP_SOURCES) $(BENCH_SOURCES) $(TEST_SOURCES) $(call find,docs,*.c)
ALL_HEADERS := $(HEADERS) $(call find,tests scripts,*.h)
PYTHON_SCRIPTS := $(call find,scripts configs core/python/psdlab,*.py) core/python/setup.py

build/tidy/%.ok: %.c $(ALL_HEADERS) .clang-tidy | $(GENERATED) $(OUT)/generated/source.inc
	$(call say,TIDY) clang-tidy --quiet $< -- $(TEST_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(patsubst %.c,build/tidy/%.ok,$(C_SOURCES))
	@clang-format --dry-run --Werror $(C_SOURCES) $(ALL_HEADERS)
	shellcheck .ci/run $(call find,scripts tests,*.sh) $(call find,scripts,*.bash)
	scripts/check_layers.py
	flake8 core scripts tests configs
	mypy $(PYTHON_SCRIPTS)

format:
	@clang-format -i $(C_SOURCES) $(ALL_HEADERS)

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

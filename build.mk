# The compile, link and lint rules behind the Makefile.

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla \
           $(if $(CI)$(WERROR),-Werror)
TEST_WARNINGS = -Wall -Wextra -Wno-unused-parameter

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

system_headers = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
CORE_FLAGS := -std=gnu11 -D_GNU_SOURCE -fno-math-errno -Icore $(call system_headers,openblas glib-2.0 zlib)
APP_FLAGS := $(CORE_FLAGS) -Iexperiments -I$(OUT)/generated \
             $(call system_headers,gio-2.0 sqlite3 inih zlib libarchive)
TEST_FLAGS := $(APP_FLAGS) -Itests
# OpenBLAS comes first, and not through `pkg-config gsl`: that binds GSL's own slow BLAS.
CORE_LIBS := $(shell pkg-config --libs openblas glib-2.0 zlib) -lgsl -llapacke -lm -pthread
APP_LIBS := $(shell pkg-config --libs gio-2.0 sqlite3 inih zlib libarchive) -lcsv $(CORE_LIBS)
COMPILE = $(CC) $(CPPFLAGS) $(CFLAGS) $(INSTRUMENT) -MMD -MP
LINK = $(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS)

find = $(sort $(shell find $(1) -name '$(2)'))
objects = $(patsubst %.c,$(OUT)/%.o,$(1))
CORE_SOURCES := $(call find,core,*.c)
APP_SOURCES := $(call find,experiments,*.c)
EMBEDDED := $(call find,experiments,*.sql) $(call find,experiments,*.css)
HEADERS := $(call find,core experiments,*.h)
BENCH_SOURCES := $(call find,scripts,*.c)
TEST_SOURCES := $(call find,tests,*.c)

CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
MAIN_OBJECT := $(OUT)/experiments/cli/main.o
APP_OBJECTS := $(filter-out $(MAIN_OBJECT),$(call objects,$(APP_SOURCES)))
SUPPORT_OBJECTS := $(call objects,$(filter tests/support/%,$(TEST_SOURCES)))
UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(call find,tests,test_*.c))
GENERATED := $(patsubst %,$(OUT)/generated/%.inc,$(notdir $(EMBEDDED)))

# The vector kernels are compiled once for each instruction set; base/kernels.c picks at run time.
VECTOR_SOURCES := $(filter core/base/vector/%,$(CORE_SOURCES))
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
CORE_OBJECTS += $(patsubst %.c,$(OUT)/%.avx2.o,$(VECTOR_SOURCES))
endif
VECTOR_FLAGS = $(if $(INSTRUMENT),,-O3) -ffp-contract=fast
AVX2_FLAGS = -mavx2 -mfma
LIBRARY_FLAGS = -fPIC -fvisibility=hidden
$(call objects,$(VECTOR_SOURCES)): EXTRA_FLAGS = $(VECTOR_FLAGS)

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

say = @mkdir -p $(@D); echo '  $(1) $@';

$(OUT)/core/%.o: core/%.c build.mk $(OUT)/flags
	$(call say,CC) $(COMPILE) $(CORE_FLAGS) $(LIBRARY_FLAGS) $(WARNINGS) $(EXTRA_FLAGS) -c $< -o $@
$(OUT)/core/%.avx2.o: core/%.c build.mk $(OUT)/flags
	$(call say,CC) $(COMPILE) $(CORE_FLAGS) $(LIBRARY_FLAGS) $(WARNINGS) $(VECTOR_FLAGS) $(AVX2_FLAGS) \
	    -DPSD_VARIANT=avx2 -c $< -o $@
$(OUT)/tests/%.o: tests/%.c build.mk
	$(call say,CC) $(COMPILE) $(TEST_FLAGS) $(TEST_WARNINGS) -c $< -o $@
$(OUT)/%.o: %.c build.mk $(OUT)/flags | $(GENERATED) $(OUT)/generated/source.inc
	$(call say,CC) $(COMPILE) $(APP_FLAGS) $(WARNINGS) -c $< -o $@

$(OUT)/libpsdlab.a: $(CORE_OBJECTS)
	$(call say,AR) rm -f $@; $(AR) qcs $@ $^
$(OUT)/librunner.a: $(APP_OBJECTS)
	$(call say,AR) rm -f $@; $(AR) qcs $@ $^
ARCHIVES = $(OUT)/librunner.a $(OUT)/libpsdlab.a

# The libraries that are installed show only what psdlab.h declares.
build/libpsdlab.so: $(CORE_OBJECTS)
	$(call say,LD) $(LINK) -shared -Wl,-soname,libpsdlab.so.0 -Wl,--no-undefined $^ $(CORE_LIBS) -o $@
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
PYTHON_SCRIPTS := $(call find,scripts configs,*.py)

build/tidy/%.ok: %.c $(ALL_HEADERS) .clang-tidy | $(GENERATED) $(OUT)/generated/source.inc
	$(call say,TIDY) clang-tidy --quiet $< -- $(TEST_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(patsubst %.c,build/tidy/%.ok,$(C_SOURCES))
	@clang-format --dry-run --Werror $(C_SOURCES) $(ALL_HEADERS)
	shellcheck .ci/run $(call find,scripts tests,*.sh) $(call find,scripts,*.bash)
	flake8 scripts tests configs
	mypy $(PYTHON_SCRIPTS)

format:
	@clang-format -i $(C_SOURCES) $(ALL_HEADERS)

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

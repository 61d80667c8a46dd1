# The rules for libpsdlab, which both the program and the Python package build. Paths start from the
# folder above this one, and the results go into OUT.

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla \
           $(if $(CI)$(WERROR),-Werror)

system_headers = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
CORE_FLAGS := -std=gnu11 -D_GNU_SOURCE -fno-math-errno -Icore \
              $(call system_headers,openblas glib-2.0 zlib)
# OpenBLAS comes first, and not through `pkg-config gsl`: that binds GSL's own slow BLAS.
CORE_LIBS := $(shell pkg-config --libs openblas glib-2.0 zlib) -lgsl -llapacke -lm -pthread
COMPILE = $(CC) $(CPPFLAGS) $(CFLAGS) $(INSTRUMENT) -MMD -MP
LINK = $(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS)

find = $(sort $(shell find $(1) -name '$(2)' -not -path '*/build/*'))
objects = $(patsubst %.c,$(OUT)/%.o,$(1))
say = @mkdir -p $(@D); echo '  $(1) $@';

CORE_SOURCES := $(call find,core,*.c)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))

# The vector kernels are compiled once for each instruction set; base/kernels.c picks at run time.
VECTOR_SOURCES := $(filter core/base/vector/%,$(CORE_SOURCES))
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
CORE_OBJECTS += $(patsubst %.c,$(OUT)/%.avx2.o,$(VECTOR_SOURCES))
endif
VECTOR_FLAGS = $(if $(INSTRUMENT),,-O3) -ffp-contract=fast
AVX2_FLAGS = -mavx2 -mfma
LIBRARY_FLAGS = -fPIC -fvisibility=hidden
$(call objects,$(VECTOR_SOURCES)): EXTRA_FLAGS = $(VECTOR_FLAGS)

$(OUT)/core/%.o: core/%.c
	$(call say,CC) $(COMPILE) $(CORE_FLAGS) $(LIBRARY_FLAGS) $(WARNINGS) $(EXTRA_FLAGS) -c $< -o $@
$(OUT)/core/%.avx2.o: core/%.c
	$(call say,CC) $(COMPILE) $(CORE_FLAGS) $(LIBRARY_FLAGS) $(WARNINGS) $(VECTOR_FLAGS) $(AVX2_FLAGS) \
	    -DPSD_VARIANT=avx2 -c $< -o $@

# It shows only what psdlab.h declares.
$(OUT)/libpsdlab.so build/libpsdlab.so: $(CORE_OBJECTS)
	$(call say,LD) $(LINK) -shared -Wl,-soname,libpsdlab.so.0 -Wl,--no-undefined $^ $(CORE_LIBS) -o $@

## The runner finds its tests by itself, so a new one needs no line here.
EXTRA_DIST += testsuite/.clang-tidy testsuite/unit/.clang-tidy

.PHONY: bench fuzz
bench: all
	@python3 -B $(srcdir)/testsuite/bench.py $(BENCHFLAGS)

fuzz: all
	@python3 -B $(srcdir)/testsuite/fuzz.py $(FUZZFLAGS)

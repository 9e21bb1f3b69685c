## The runner finds its tests by itself, so a new one needs no line here.
EXTRA_DIST += testsuite/.clang-tidy testsuite/unit/.clang-tidy

## Automake's own harness is not used, so TESTS is free to select tests by name.
check-local: all $(check_PROGRAMS)
	@python3 -B $(srcdir)/testsuite/runtests.py --unit "$(check_PROGRAMS)" $(TESTS)

clean-local:
	rm -rf failures

.PHONY: bench fuzz
bench: all
	@python3 -B $(srcdir)/testsuite/bench.py $(BENCHFLAGS)

fuzz: all
	@python3 -B $(srcdir)/testsuite/fuzz.py $(FUZZFLAGS)

## One line for each test, which links Check and the plugin's C side:  check_PROGRAMS += testsuite/unit/NAME
## To link something else:  testsuite_unit_NAME_LDADD = libparrt.la $(CHECK_LIBS)
check_PROGRAMS += testsuite/unit/survey
check_PROGRAMS += testsuite/unit/survey_property
check_PROGRAMS += testsuite/unit/draft
check_PROGRAMS += testsuite/unit/runtime
testsuite_unit_runtime_LDADD = libparrt.la $(CHECK_LIBS) -lm
check_PROGRAMS += testsuite/unit/rule_syntax

set(environment ${PROJECT_BINARY_DIR}/python-tests)
add_test(NAME python.environment COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/environment.sh ${environment})
set_tests_properties(python.environment PROPERTIES FIXTURES_SETUP python LABELS python TIMEOUT 1200)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  cmake_path(GET suite STEM name)
  add_test(NAME python.${name} COMMAND ${environment}/bin/python -B -m pytest -q -m "not slow" ${suite})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep> FIXTURES_REQUIRED python
                                                 LABELS python TIMEOUT 900)
endforeach()

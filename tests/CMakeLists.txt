add_layer(test_support tests/support cli PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC PROFVIEW_BINARY="$<TARGET_FILE:profview>"
                           SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each NAME_test.c is a cmocka program, run in the folder of fixtures.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.c)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_executable(${name} ${suite})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} profview)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()
add_dependencies(manual_test manual)

include(bench/bench.cmake)
include(fuzz/fuzz.cmake OPTIONAL)

# The targets go into the suite that replays their inputs and, for tests/fuzz/run, into a fuzzer.
add_library(fuzz_targets OBJECT ${CMAKE_CURRENT_LIST_DIR}/targets.c
            ${CMAKE_CURRENT_LIST_DIR}/no_files.c ${CMAKE_CURRENT_LIST_DIR}/viewer.c)
target_link_libraries(fuzz_targets PUBLIC test_support)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=regular_file_exists
                    LINKER:--wrap=regular_file_read LINKER:--wrap=output_open
                    LINKER:--wrap=shelf_open)
target_link_libraries(fuzz_test PRIVATE fuzz_targets)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer ${CMAKE_CURRENT_LIST_DIR}/fuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

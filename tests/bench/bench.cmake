# Each C file here is a program that the benchmark runs. None is part of the default build.
add_custom_target(bench_tools DEPENDS profview)
file(GLOB tools CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
foreach(tool IN LISTS tools)
  cmake_path(GET tool STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${tool})
  target_link_libraries(bench_${name} PRIVATE cli)
  add_dependencies(bench_tools bench_${name})
endforeach()

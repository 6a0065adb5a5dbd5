# A layer is a library of every source under one folder, linked to the layers that it may use.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Each file PREFIXname.c defines `const struct KIND KIND_name`. This gives the layer the array
# `all_KINDs` of them, in order of name, so that adding a format or a subcommand is adding a file.
function(list_parts layer kind prefix)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${prefix}*.c)
  set(declarations "")
  set(rows "")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "^${prefix}(.*)\\.c$" "${kind}_\\1" symbol ${file})
    string(APPEND declarations "extern const struct ${kind} ${symbol};\n")
    string(APPEND rows "    &${symbol},\n")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/generated/all_${kind}s.c)
  file(CONFIGURE OUTPUT ${output} CONTENT
       "${declarations}const struct ${kind} *const all_${kind}s[] = {\n${rows}    0,\n};\n")
  target_sources(${layer} PRIVATE ${output})
endfunction()

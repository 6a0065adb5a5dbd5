# A layer is a library of every source under one folder, linked to the layers that it may use.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Gives the layer the array `all_KINDs`, in order of name, so that adding a format or a subcommand
# is adding a file. Each file under FOLDER whose path matches PATTERN defines `const struct KIND
# KIND_NAME`, where NAME is the pattern's two groups together. The shared io/ and common/ hold none.
function(list_parts layer kind folder pattern)
  set(root ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.c)
  list(FILTER names INCLUDE REGEX "^${pattern}\\.c$")
  list(FILTER names EXCLUDE REGEX "^(io|common)/")
  list(TRANSFORM names REPLACE "^${pattern}\\.c$" "${kind}_\\1\\2")
  list(SORT names)
  set(declarations "")
  set(rows "")
  foreach(symbol IN LISTS names)
    string(APPEND declarations "extern const struct ${kind} ${symbol};\n")
    string(APPEND rows "    &${symbol},\n")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/generated/all_${kind}s.c)
  file(CONFIGURE OUTPUT ${output} CONTENT
       "${declarations}const struct ${kind} *const all_${kind}s[] = {\n${rows}    0,\n};\n")
  target_sources(${layer} PRIVATE ${output})
endfunction()

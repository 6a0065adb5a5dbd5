cmake_minimum_required(VERSION 3.20)
project(profview VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Interactive terminal viewer for profiles")

include(CTest)
include(GNUInstallDirs)
include(src/layers.cmake)
include(ui/embed.cmake)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O3")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(PROFVIEW_WERROR "Treat warnings as errors" OFF)
set(PROFVIEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 PROFVIEW_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
                    $<$<BOOL:${PROFVIEW_WERROR}>:-Werror>)
if(PROFVIEW_SANITIZE)
  add_compile_options(-fsanitize=${PROFVIEW_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PROFVIEW_SANITIZE})
endif()
add_link_options(LINKER:--as-needed)

# Else a prefetch for writing only asks to read. Processors that lack it pass over the instruction.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-mprfchw)
endif()

# A sample passes through many small modules, and inlining across them saves a tenth of loading.
# Objects hold plain code too, which the many test programs link without that wait.
option(PROFVIEW_LTO "Optimise across files, in a release build with gcc" ON)
if(NOT (CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_C_COMPILER_ID STREQUAL GNU))
  set(PROFVIEW_LTO OFF)
endif()
if(PROFVIEW_LTO)
  add_compile_options(-flto -ffat-lto-objects)
  add_link_options($<IF:$<BOOL:$<TARGET_PROPERTY:IS_OPTIMISED_WHOLE>>,-flto=auto,-fno-lto>)
endif()

include_directories(src .)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
foreach(package libisal libpcre2-8 libprotobuf-c libxxhash)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
# Only their headers: they are loaded when first needed, so that they do not slow every start.
foreach(package capstone expat libcurl libdebuginfod libdw liblz4 liblzma libzstd ncursesw yajl)
  pkg_check_modules(${package} REQUIRED ${package})
endforeach()
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)

add_layer(base src/base PkgConfig::libpcre2-8 Threads::Threads m ${CMAKE_DL_LIBS})
target_include_directories(base SYSTEM PUBLIC ${libxxhash_INCLUDE_DIRS} ${libzstd_INCLUDE_DIRS})

add_layer(model src/model base)
add_layer(names src/names model ${IBERTY_LIBRARY})
add_layer(symbols src/symbols model PkgConfig::libisal)
target_include_directories(symbols SYSTEM PUBLIC ${libdw_INCLUDE_DIRS} ${capstone_INCLUDE_DIRS}
                           ${libdebuginfod_INCLUDE_DIRS} ${liblzma_INCLUDE_DIRS})
add_layer(query src/query names)
add_layer(check src/check query)
add_layer(report src/report check)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/pprof.pb-c.c ${generated}/pprof.pb-c.h
  COMMAND ${PROTOC_C} --c_out=${generated} -I${PROJECT_SOURCE_DIR}/formats/pprof pprof.proto
  DEPENDS formats/pprof/pprof.proto)
add_library(pprof_messages STATIC ${generated}/pprof.pb-c.c)
target_compile_options(pprof_messages PRIVATE -w)
target_include_directories(pprof_messages SYSTEM PUBLIC ${generated})
target_link_libraries(pprof_messages PUBLIC PkgConfig::libprotobuf-c)

add_layer(formats formats check pprof_messages PkgConfig::libisal)
target_include_directories(formats SYSTEM PRIVATE ${expat_INCLUDE_DIRS} ${liblz4_INCLUDE_DIRS}
                           ${yajl_INCLUDE_DIRS})
list_parts(formats format formats "([a-z0-9_]+)/read([a-z0-9_]*)")
list_parts(formats writer formats "([a-z0-9_]+)/write([a-z0-9_]*)")

add_layer(workspace src/workspace formats symbols)
target_include_directories(workspace SYSTEM PRIVATE ${libcurl_INCLUDE_DIRS})
list_parts(workspace opener src/workspace "([a-z0-9_]+)/open([a-z0-9_]*)")

add_layer(ui ui workspace)
target_include_directories(ui SYSTEM PRIVATE ${ncursesw_INCLUDE_DIRS})
embed_files(ui themes/*.theme ui/config/*.keys)

add_layer(cli src/cli ui report)
list_parts(cli subcommand src/cli/subcommands "([a-z])([a-z0-9_]*)")

add_executable(profview src/cli/main.c)
target_link_libraries(profview PRIVATE cli)
set_property(TARGET profview PROPERTY IS_OPTIMISED_WHOLE ON)

include(src/manual/manual.cmake)
include(src/packaging/package.cmake)

if(BUILD_TESTING)
  pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
  if(cmocka_FOUND)
    add_subdirectory(tests)
  else()
    message(STATUS "The tests are left out, as cmocka was not found (Debian: libcmocka-dev)")
  endif()
endif()

# The man page and the completions: templates filled from the program's own tables.
add_layer(manual_sections src/manual cli)
add_executable(fill_template src/manual/main.c)
target_link_libraries(fill_template PRIVATE manual_sections)

set(manual_folder ${PROJECT_BINARY_DIR}/manual)
file(MAKE_DIRECTORY ${manual_folder})
set(manual_files "")

macro(add_manual_file template name destination)
  add_custom_command(OUTPUT ${manual_folder}/${name}
                     COMMAND fill_template ${PROJECT_SOURCE_DIR}/${template} ${manual_folder}/${name}
                     DEPENDS fill_template ${template})
  list(APPEND manual_files ${manual_folder}/${name})
  install(FILES ${manual_folder}/${name} DESTINATION ${destination} ${ARGN})
endmacro()

add_manual_file(docs/profview.1.in profview.1 ${CMAKE_INSTALL_MANDIR}/man1)
add_manual_file(src/manual/profview.bash.in profview.bash
                ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME profview)
add_manual_file(src/manual/_profview.in _profview ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
add_manual_file(src/manual/profview.fish.in profview.fish
                ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
add_custom_target(manual ALL DEPENDS ${manual_files})

# So that `cmake --install` works after building `profview` alone.
if(NOT PROFVIEW_SANITIZE)
  add_dependencies(profview manual)
endif()

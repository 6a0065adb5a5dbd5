# What is installed besides the manual, and the Debian package of it all.
install(TARGETS profview)
install(FILES LICENSE ${CMAKE_CURRENT_LIST_DIR}/copyright TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC PATTERN *.in EXCLUDE)
# Examples only: the program has its own copies.
install(DIRECTORY themes DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES ui/config/default.keys DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The profview authors")
set(CPACK_PACKAGE_DESCRIPTION "Opens pprof, folded stacks, perf, JFR, V8 and other profiles as flame graphs
and tables in a terminal, compares them, and prints reports for scripts.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded with dlopen, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcurl4, libdw1, libexpat1, liblz4-1, liblzma5, libncursesw6, libyajl2, libzstd1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, libcapstone4 | libcapstone5")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdebuginfod1, linux-perf")
include(CPack)

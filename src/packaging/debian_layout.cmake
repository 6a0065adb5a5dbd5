# Run by CPack on the staged files, for the places where Debian differs from a plain installation.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/profview.1 COMMAND_ERROR_IS_FATAL ANY)

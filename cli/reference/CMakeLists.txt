# Writes the man page and the shells' completions into share/, laid out as they are installed.
add_executable(write_reference main.c completion.c manual.c)
target_include_directories(write_reference PRIVATE ..)
target_link_libraries(write_reference PRIVATE command_line)

set(formats man bash zsh fish)
set(paths man/man1/prostrad.1 bash-completion/completions/prostrad zsh/site-functions/_prostrad
  fish/vendor_completions.d/prostrad.fish)
list(TRANSFORM paths PREPEND ${PROJECT_BINARY_DIR}/share/)
foreach(format path IN ZIP_LISTS formats paths)
  cmake_path(GET path PARENT_PATH folder)
  add_custom_command(OUTPUT ${path} DEPENDS write_reference
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND write_reference ${format} > ${path})
endforeach()
add_custom_target(shell_help ALL DEPENDS ${paths})

# The page is committed, so it is rewritten only on request, and a test says when it is stale.
set(page ${PROJECT_SOURCE_DIR}/docs/reference/commands.md)
add_custom_target(update_reference COMMAND write_reference markdown > ${page})

# The preset thread-sanitize: the cases tagged [threads], and only as much of the baker as they run.

file(GLOB_RECURSE candidates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/*_test.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${candidates})
foreach(source IN LISTS candidates)
  file(STRINGS ${source} tagged REGEX "\\[threads\\]")
  if(tagged)
    list(APPEND test_sources ${source})
  endif()
endforeach()

find_package(Threads REQUIRED)
libprobe_test(threads SOURCES ${test_sources} LIBRARIES libprobe_runtime_internals test_support Threads::Threads)

# The folders that those cases call, and every one that these include.
set(folders live)
set(baker ${PROJECT_SOURCE_DIR}/bake/src)
set(unread ${folders})
while(unread)
  list(POP_FRONT unread folder)
  file(GLOB_RECURSE files ${baker}/${folder}/*pp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} included REGEX "^#include \"[a-z_]+/")
    list(TRANSFORM included REPLACE "^#include \"([a-z_]+)/.*" "\\1")
    list(REMOVE_DUPLICATES included)
    list(REMOVE_ITEM included ${folders})
    list(APPEND folders ${included})
    list(APPEND unread ${included})
  endforeach()
endwhile()

get_target_property(sources libprobe_bake SOURCES)
list(JOIN folders | folders)
list(FILTER sources INCLUDE REGEX "/bake/src/(${folders})/|source_hash")
set_target_properties(libprobe_bake PROPERTIES SOURCES "${sources}")
libprobe_unity_breaks(libprobe_bake geometry receiver)

# The other cases in those files call the rest of the baker. One that is run stops with the name of what it lacks.
target_link_options(test-threads PRIVATE LINKER:--unresolved-symbols=ignore-all,--export-dynamic,-z,lazy)

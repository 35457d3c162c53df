# find_package(selprof) gives the imported executable selprof::selprof, and
#
#     selprof_instrument(TARGET... SELECTION FILE)
#
# which probes the functions that FILE selects in the targets' own C, C++ and Fortran sources.
# FILE is relative to the current source folder. A later call for a target replaces an earlier one.

if(CMAKE_VERSION VERSION_LESS 3.19)
    set(selprof_FOUND FALSE)
    set(selprof_NOT_FOUND_MESSAGE "selprof needs CMake 3.19 or later; this is ${CMAKE_VERSION}")
    return()
endif()
cmake_policy(VERSION 3.19...3.25)

# Links are resolved first, as /lib may be one to /usr/lib.
get_filename_component(selprof_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(selprof_EXECUTABLE "${selprof_EXECUTABLE}/../../../bin/selprof" ABSOLUTE)
set_property(GLOBAL PROPERTY _selprof_command "${selprof_EXECUTABLE}")
if(NOT TARGET selprof::selprof)
    add_executable(selprof::selprof IMPORTED)
    set_property(TARGET selprof::selprof PROPERTY IMPORTED_LOCATION "${selprof_EXECUTABLE}")
endif()

# The work waits for the end of the project, when all targets, sources and languages are known.
function(selprof_instrument)
    cmake_parse_arguments(PARSE_ARGV 0 given "" SELECTION "")
    if(NOT DEFINED given_UNPARSED_ARGUMENTS OR "${given_SELECTION}" STREQUAL "")
        message(FATAL_ERROR "selprof: name a target and a selection file, as in "
                            "selprof_instrument(app SELECTION hot.sel)")
    endif()
    get_filename_component(selection "${given_SELECTION}" ABSOLUTE)
    get_property(is_scheduled GLOBAL PROPERTY _selprof_targets SET)
    if(NOT is_scheduled)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _selprof_finish)
    endif()
    foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
        set_property(GLOBAL APPEND PROPERTY _selprof_targets "${target}")
        set_property(GLOBAL APPEND PROPERTY _selprof_selections "${selection}")
    endforeach()
endfunction()

function(_selprof_finish)
    get_property(names GLOBAL PROPERTY _selprof_targets)
    get_property(selections GLOBAL PROPERTY _selprof_selections)
    set(targets "")
    foreach(name selection IN ZIP_LISTS names selections)
        _selprof_resolve("${name}" target)
        set_property(TARGET ${target} PROPERTY _selprof_selection "${selection}")
        list(APPEND targets ${target})
    endforeach()
    list(REMOVE_DUPLICATES targets)
    foreach(target IN LISTS targets)
        _selprof_probe(${target})
    endforeach()
    _selprof_follow_objects("${CMAKE_SOURCE_DIR}")
endfunction()

# Gives the target that a name or an alias stands for.
function(_selprof_resolve name result)
    if(NOT TARGET "${name}")
        message(FATAL_ERROR "selprof: selprof_instrument() names '${name}', which is no target of "
                            "this project; name one from add_executable() or add_library()")
    endif()
    get_target_property(type ${name} TYPE)
    get_target_property(is_imported ${name} IMPORTED)
    if(is_imported OR NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
        message(FATAL_ERROR "selprof: '${name}' compiles nothing in this project; give "
                            "selprof_instrument() the targets that use it")
    endif()
    get_target_property(target ${name} NAME)
    set(${result} ${target} PARENT_SCOPE)
endfunction()

# A compiler that cannot probe is a fault only if the target has sources for it.
function(_selprof_probe target)
    get_target_property(selection ${target} _selprof_selection)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    set(link_flags "")
    set(fault "none of C, C++ and Fortran is enabled; name one in project()")
    foreach(language C CXX Fortran)
        get_directory_property(extensions DIRECTORY "${folder}"
                               DEFINITION CMAKE_${language}_SOURCE_FILE_EXTENSIONS)
        if(NOT extensions)
            continue()
        endif()
        string(REPLACE ";" "|" extensions "${extensions}")
        string(REPLACE "+" "[+]" source_pattern "[.](${extensions})[>;]")
        string(REGEX MATCH "${source_pattern}" is_used "${sources};")

        _selprof_flags("${folder}" ${language} "${selection}" flags fault)
        if(flags)
            set_property(TARGET ${target} APPEND PROPERTY
                         COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags}>")
            if(is_used OR NOT link_flags)
                set(link_flags "${flags}")
            endif()
        elseif(is_used)
            set(link_flags "")
            break()
        endif()
    endforeach()
    if(NOT link_flags)
        # CMake leaves indented lines unwrapped, so a command in them can be copied.
        string(REPLACE "\n" "\n " fault "${fault}")
        message(FATAL_ERROR "selprof cannot probe '${target}':\n ${fault}")
    endif()
    set_property(TARGET ${target} PROPERTY _selprof_link_flags "${link_flags}")
    _selprof_link(${target} "${link_flags}")
endfunction()

# Gives the flags as one text, or else none and a fault. The command runs once for each pair of
# compiler and selection.
function(_selprof_flags folder language selection flags_result fault_result)
    foreach(part COMPILER COMPILER_ARG1 COMPILER_ID)
        get_directory_property(${part} DIRECTORY "${folder}" DEFINITION CMAKE_${language}_${part})
    endforeach()
    if(NOT COMPILER_ID STREQUAL "GNU")
        set(${flags_result} "" PARENT_SCOPE)
        set(${fault_result} "the ${language} compiler ${COMPILER} is not GCC (${COMPILER_ID})
Configure a new build folder with -DCMAKE_${language}_COMPILER set to a GCC." PARENT_SCOPE)
        return()
    endif()
    string(STRIP "${COMPILER} ${COMPILER_ARG1}" compiler)

    set(memo "_selprof_flags ${compiler} ${selection}")
    get_property(flags GLOBAL PROPERTY "${memo}")
    if(NOT flags)
        get_property(command GLOBAL PROPERTY _selprof_command)
        execute_process(COMMAND "${command}" flags --cc "${compiler}" "${selection}"
                        RESULT_VARIABLE status OUTPUT_VARIABLE flags ERROR_VARIABLE complaint
                        OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
        if(status EQUAL 0)
            set_property(GLOBAL PROPERTY "${memo}" "${flags}")
            _selprof_watch("${selection}" "${flags}")
            if(complaint)
                message(WARNING "${complaint}: ${selection}")
            endif()
        elseif(complaint)
            set(${fault_result} "${complaint}" PARENT_SCOPE)
        else()
            set(${fault_result} "${command}: ${status}" PARENT_SCOPE)
        endif()
    endif()
    set(${flags_result} "${flags}" PARENT_SCOPE)
endfunction()

# The flags hold a digest of the selection and the plugin, so a change to either must configure
# anew. A package's files keep their old dates, but installing them renews their folders'.
function(_selprof_watch selection flags)
    string(REGEX MATCH "-fplugin=(([^ ]+)/[^ ]+) -fplugin-arg-selprof-select=([^ ]+)" _ "${flags}")
    set(paths "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" "${CMAKE_MATCH_3}"
              "${selection}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    # CMake stores the paths unescaped. The flags reach such a file through a plainly named link.
    list(FILTER paths EXCLUDE REGEX "[\"$]")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
endfunction()

# As a link item, the flags reach every consumer under any policy; link options stop at a private
# dependency before CMP0099. As one item they keep their order, which GCC needs under LTO.
function(_selprof_link target flags)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${flags}")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${flags}")
endfunction()

# CMake passes nothing on to a target that takes $<TARGET_OBJECTS:...> as its sources.
function(_selprof_follow_objects folder)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        foreach(property SOURCES INTERFACE_SOURCES LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
            get_target_property(items ${target} ${property})
            string(REGEX MATCHALL "<TARGET_OBJECTS:[^$>]+" libraries "${items}")
            list(TRANSFORM libraries REPLACE "<TARGET_OBJECTS:" "")
            foreach(library IN LISTS libraries)
                if(TARGET ${library})
                    get_target_property(flags ${library} _selprof_link_flags)
                    if(flags)
                        _selprof_link(${target} "${flags}")
                    endif()
                endif()
            endforeach()
        endforeach()
    endforeach()
    get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
    foreach(child IN LISTS children)
        _selprof_follow_objects("${child}")
    endforeach()
endfunction()

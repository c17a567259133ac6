# Builds the program of a CMake project that has the bot's entry point among its sources. Tests and tools are not built.
#
# It is run with `cmake -P` at the top of the bot. ENTRY is the entry point, OUTPUT is where the program must go, and
# SCRATCH is a folder to build in.

cmake_minimum_required(VERSION 3.19)

get_filename_component(top . REALPATH)
get_filename_component(entry "${ENTRY}" REALPATH)
get_filename_component(output "${OUTPUT}" ABSOLUTE)
get_filename_component(output_folder "${output}" DIRECTORY)

# Runs CMake. Only what it says of a failure is shown, so that an error is not lost among lines of progress.
function(run_cmake)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  if(NOT status EQUAL 0)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "The project in CMakeLists.txt does not build.")
  endif()
endfunction()

# Sets `result` to whether the target that the JSON text `target` describes is a program made from the entry point.
function(is_the_bot target result)
  set(${result} FALSE PARENT_SCOPE)
  string(JSON type GET "${target}" type)
  if(NOT type STREQUAL "EXECUTABLE")
    return()
  endif()
  string(JSON count LENGTH "${target}" sources)
  math(EXPR last "${count} - 1")
  foreach(at RANGE ${last})
    string(JSON source GET "${target}" sources ${at} path)
    get_filename_component(source "${source}" REALPATH BASE_DIR "${top}")
    if(source STREQUAL entry)
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# This empty file asks CMake to describe each target.
file(WRITE "${SCRATCH}/.cmake/api/v1/query/codemodel-v2" "")
run_cmake(
  -S "${top}" -B "${SCRATCH}" -Wno-dev
  # A bot is optimised as when the compiler is called directly, and keeps its assertions.
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O2 -DCMAKE_CXX_FLAGS_RELEASE=-O2
  # CMake 4 otherwise refuses a project that asks for a version before 3.5.
  -DCMAKE_POLICY_VERSION_MINIMUM=3.5
  # The project's shared libraries go beside the program, which looks for them there.
  "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=${output_folder}" "-DCMAKE_BUILD_RPATH=$ORIGIN"
)

set(bot "")
set(bot_rank -1)
file(GLOB descriptions "${SCRATCH}/.cmake/api/v1/reply/target-*.json")
foreach(description IN LISTS descriptions)
  file(READ "${description}" target)
  is_the_bot("${target}" found)
  if(found)
    # The entry point may also be built into a test, or into a program for debugging.
    string(JSON name GET "${target}" name)
    string(TOLOWER "${name}" name)
    if(name MATCHES "test|debug|bench|prof|local")
      set(rank 0)
    else()
      set(rank 1)
    endif()
    if(rank GREATER bot_rank)
      set(bot "${target}")
      set(bot_rank ${rank})
    endif()
  endif()
endforeach()
if(bot STREQUAL "")
  message(FATAL_ERROR "No add_executable in CMakeLists.txt has ${ENTRY}, at which the bot starts.")
endif()

string(JSON name GET "${bot}" name)
run_cmake(--build "${SCRATCH}" --target "${name}" --config Release)
string(JSON program GET "${bot}" artifacts 0 path)
get_filename_component(program "${program}" ABSOLUTE BASE_DIR "${SCRATCH}")
run_cmake(-E copy "${program}" "${output}")

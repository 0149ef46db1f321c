# Builds Sinew's C libraries with cargo, and installs them. `add_subdirectory` gives the targets that `find_package` does.
cmake_minimum_required(VERSION 3.20)
project(Sinew VERSION 0.1.0 LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(SINEW_FEATURES "gltf" CACHE STRING "Any of gltf, fbx, draco, meshopt, ktx2, parallel and deterministic, as a list")
set(SINEW_CARGO_PROFILE "release" CACHE STRING "Cargo's profile, whatever the game's build type is")
set(SINEW_CARGO_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
set(SINEW_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(SINEW_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED)

string(REGEX REPLACE "^dev$" "debug" profile_folder "${SINEW_CARGO_PROFILE}")
string(REPLACE ";" "," features "${SINEW_FEATURES}")
set(built "${SINEW_CARGO_TARGET_DIR}/${SINEW_CARGO_TARGET}/${profile_folder}")
cmake_path(NORMAL_PATH built)
if(SINEW_CARGO_TARGET)
  set(target_flag "--target=${SINEW_CARGO_TARGET}")
endif()

# Cargo's names for what it builds, and what `rustc --print native-static-libs` lists.
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}sinew_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(shared_name sinew_c.dll)
  set(shared_folder "${CMAKE_INSTALL_BINDIR}")
  set(import_name libsinew_c.dll.a)
  if(MSVC)
    set(import_name sinew_c.dll.lib)
  endif()
  set(system_libraries ws2_32 userenv ntdll dbghelp)
else()
  set(shared_name "libsinew_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
  set(system_libraries m ${CMAKE_DL_LIBS})
  if(NOT ANDROID)
    list(APPEND system_libraries pthread)
  endif()
endif()
if(features MATCHES meshopt AND NOT MSVC)
  list(APPEND system_libraries stdc++)
  if(APPLE)
    list(TRANSFORM system_libraries REPLACE "^std" "")
  endif()
endif()

set(outputs ${static_name} ${shared_name} ${import_name})
list(TRANSFORM outputs PREPEND "${built}/")
add_custom_target(sinew_cargo ALL
  COMMAND "${SINEW_CARGO}" build --locked "--profile=${SINEW_CARGO_PROFILE}" "--target-dir=${SINEW_CARGO_TARGET_DIR}"
          --no-default-features "--features=${features}" ${target_flag}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  BYPRODUCTS ${outputs}
  USES_TERMINAL VERBATIM)

configure_file(cmake/SinewTargets.cmake.in SinewTargets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/SinewTargets.cmake")
sinew_import(GLOBAL "${PROJECT_SOURCE_DIR}/include" "${built}" "${built}")
add_dependencies(Sinew::static sinew_cargo)
add_dependencies(Sinew::shared sinew_cargo)
set(Sinew_SHADER_DIR "${PROJECT_SOURCE_DIR}/shaders" CACHE INTERNAL "")

# Both descriptions find the rest from their own place, so an installed copy may be moved.
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Sinew")
set(shader_folder "${CMAKE_INSTALL_DATADIR}/sinew")
configure_package_config_file(cmake/SinewConfig.cmake.in SinewConfig.cmake INSTALL_DESTINATION "${cmake_folder}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder shader_folder)
write_basic_package_version_file(SinewConfigVersion.cmake COMPATIBILITY SameMinorVersion)
foreach(folder IN ITEMS INCLUDEDIR DATADIR)
  file(RELATIVE_PATH to_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_${folder}}")
endforeach()
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/sinew.pc.in sinew.pc @ONLY)

install(FILES include/sinew.h TYPE INCLUDE)
install(FILES "${built}/${static_name}" TYPE LIB)
install(PROGRAMS "${built}/${shared_name}" DESTINATION "${shared_folder}")
if(WIN32)
  install(FILES "${built}/${import_name}" TYPE LIB)
endif()
install(DIRECTORY shaders/ DESTINATION "${shader_folder}")
install(FILES "${PROJECT_BINARY_DIR}/sinew.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
foreach(name IN ITEMS Config ConfigVersion Targets)
  install(FILES "${PROJECT_BINARY_DIR}/Sinew${name}.cmake" DESTINATION "${cmake_folder}")
endforeach()

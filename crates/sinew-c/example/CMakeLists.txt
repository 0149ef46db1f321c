cmake_minimum_required(VERSION 3.20)
project(Walk LANGUAGES C)

find_package(Sinew 0.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Window REQUIRED IMPORTED_TARGET sdl2 epoxy)

add_executable(walk walk.c renderer.c)
target_compile_features(walk PRIVATE c_std_99)
target_compile_definitions(walk PRIVATE SHADER_DIR="${Sinew_SHADER_DIR}")
target_link_libraries(walk Sinew::static PkgConfig::Window)

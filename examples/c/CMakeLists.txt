cmake_minimum_required(VERSION 3.20)
project(lesions LANGUAGES C)

find_package(prostrad 0.2 REQUIRED)
add_executable(lesions lesions.c)
target_link_libraries(lesions PRIVATE prostrad::prostrad)

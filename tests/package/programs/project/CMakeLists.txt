cmake_minimum_required(VERSION 3.20)
project(Main LANGUAGES CUDA)
add_executable(main main.cu)
target_link_libraries(main PRIVATE cublas)

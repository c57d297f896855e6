add_executable(probe bench/probe.cpp)
target_link_libraries(probe sinew_engine)

target_sources(libprobe_bake PRIVATE cache_solve.cpp cell_equations.cpp cell_sampler.cpp cell_solver.cpp walks.cpp)

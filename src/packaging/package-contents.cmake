# Read by cpack once for each generator: chooses the components of that package.
if(CPACK_GENERATOR STREQUAL DEB)
  # Without it CPack would only warn, and make a package with no dependencies.
  find_program(shlibdeps dpkg-shlibdeps REQUIRED)
  set(own_component deb)
else()
  set(own_component tarball)
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 1 project)
set(CPACK_INSTALL_CMAKE_PROJECTS ${project} main / ${project} ${own_component} /)

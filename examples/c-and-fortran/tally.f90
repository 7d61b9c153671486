! A Fortran library with a fault: a critical section does not exclude an atomic construct.
module tally
  use iso_c_binding, only: c_double
  implicit none
contains
  function tally_add(cell, value) result(old) bind(c)
    real(c_double), intent(inout) :: cell
    real(c_double), value :: value
    real(c_double) :: old
    !$omp atomic capture
    old = cell
    cell = cell + value
    !$omp end atomic
  end function

  function tally_swap(cell, value) result(old) bind(c)
    real(c_double), intent(inout) :: cell
    real(c_double), value :: value
    real(c_double) :: old
    !$omp critical
    old = cell
    cell = value
    !$omp end critical
  end function
end module

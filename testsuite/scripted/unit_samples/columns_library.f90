! A module procedure with an assumed-shape array, for columns.f90.
module orbits
  implicit none
contains
  subroutine follow(column, start)
    real(8), intent(out) :: column(:)
    integer, intent(in) :: start
    real(8) :: x
    integer :: i
    x = 1d0 / (start + 2)
    do i = 1, size(column)
      x = 3.9d0 * x * (1 - x)
      column(i) = x
    end do
  end subroutine
end module

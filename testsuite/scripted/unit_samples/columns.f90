! Each column is filled by a procedure of columns_library.f90.
subroutine fill(table)
  use orbits
  implicit none
  real(8) :: table(50, 200)
  integer :: j
  do j = 1, 200
    call follow(table(:, j), j + 0)
  end do
end subroutine

program columns
  real(8), save :: table(50, 200)
  call fill(table)
  print *, table(50, 1), table(17, 100), table(50, 200)
end program

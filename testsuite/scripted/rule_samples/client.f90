! Calls vendor.c, with a count that goes by reference.
subroutine rows(input, output, width, count)
  implicit none
  integer :: width, count, row
  double precision :: input(width, count), output(width, count)
  do row = 1, count
    call smooth(input(1, row), output(1, row), width)
  end do
end subroutine

program client
  double precision :: input(200, 64), output(200, 64)
  input = reshape([(mod(i * 7919, 101), i = 1, 200 * 64)], shape(input))
  call rows(input, output, 200, 64)
  print *, sum(output), output(7, 64)
end program

! Usage: stop MEANS ITERATION. A loop that prints ends by STOP or ERROR STOP in that iteration.
program stopping
  implicit none
  character(8) :: text
  integer :: how, fatal, i
  call get_command_argument(1, text)
  read (text, *) how
  call get_command_argument(2, text)
  read (text, *) fatal
  do i = 0, 47
    print *, settle(i, fatal, how)
  end do
contains
  real(8) function settle(k, fatal, how)
    integer, intent(in) :: k, fatal, how
    integer :: j
    settle = k
    do j = 1, 3000
      settle = sin(settle) + 0.5d0
    end do
    if (k == fatal .and. how == 0) stop 3
    if (k == fatal) error stop 'fatal'
  end function settle
end program stopping

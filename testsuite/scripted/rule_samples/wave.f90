! A time-step loop whose state is an array and two scalars.
subroutine simulate(steps)
  implicit none
  integer, intent(in) :: steps
  integer, parameter :: cells = 2000
  double precision :: state(cells), energy
  integer :: step, i
  data state /cells * 0d0/
  energy = 0
  do step = 0, steps - 1
    state(1) = mod(step, 17)
    do i = 2, cells - 1
      state(i) = (state(i - 1) + state(i) + state(i + 1)) / 3
    end do
    energy = energy + state(1 + mod(step, 50))
  end do
  print *, energy, state(100)
end subroutine

program wave
  call simulate(6000)
end program

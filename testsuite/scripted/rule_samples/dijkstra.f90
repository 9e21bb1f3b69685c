! Shortest paths from every vertex of a dense graph.
module graphs
  implicit none
  integer, parameter :: n = 200, far = 1000000000
contains
  subroutine dijkstra(weights, source, distance)
    integer, intent(in) :: weights(n, n), source
    integer, intent(out) :: distance(n)
    logical :: done(n)
    integer :: step, v, nearest, least
    do v = 1, n
      distance(v) = far
      done(v) = .false.
    end do
    distance(source) = 0
    do step = 1, n
      least = far + 1
      nearest = 1
      do v = 1, n
        if (.not. done(v) .and. distance(v) < least) then
          least = distance(v)
          nearest = v
        end if
      end do
      done(nearest) = .true.
      do v = 1, n
        distance(v) = min(distance(v), least + weights(v, nearest))
      end do
    end do
  end subroutine

  subroutine all_pairs(weights, distances)
    integer, intent(in) :: weights(n, n)
    integer, intent(out) :: distances(n, n)
    integer :: source
    do source = 1, n
      call dijkstra(weights, source, distances(:, source))
    end do
  end subroutine
end module

program paths
  use graphs
  implicit none
  integer :: weights(n, n), distances(n, n), i, j
  do j = 1, n
    do i = 1, n
      weights(i, j) = 1 + mod(i * 7919 + j * j * 31, 997)
    end do
  end do
  call all_pairs(weights, distances)
  print *, sum(distances), maxval(distances)
end program

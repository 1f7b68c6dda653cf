func.func @main(%a: tensor<?x384xf32>, %w: tensor<384x128xf32>, %b: tensor<128xf32>, %r: tensor<?x128xf32>) -> tensor<?x128xf16> {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0.0 : f32
  %h = arith.constant 0.5 : f32
  %s = arith.constant 0.7071 : f32
  %n = tensor.dim %a, %c0 : tensor<?x384xf32>
  %e = tensor.empty(%n) : tensor<?x128xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<?x128xf32>) -> tensor<?x128xf32>
  %m = linalg.matmul ins(%a, %w : tensor<?x384xf32>, tensor<384x128xf32>) outs(%f : tensor<?x128xf32>) -> tensor<?x128xf32>
  %e2 = tensor.empty(%n) : tensor<?x128xf16>
  %g = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%m, %b, %r : tensor<?x128xf32>, tensor<128xf32>, tensor<?x128xf32>) outs(%e2 : tensor<?x128xf16>) {
  ^bb0(%x: f32, %y: f32, %q: f32, %o: f16):
    %0 = arith.addf %x, %y : f32
    %1 = arith.mulf %0, %s : f32
    %2 = math.erfc %1 : f32
    %3 = arith.mulf %2, %h : f32
    %4 = arith.mulf %3, %0 : f32
    %5 = arith.addf %4, %q : f32
    %6 = arith.truncf %5 : f32 to f16
    linalg.yield %6 : f16
  } -> tensor<?x128xf16>
  return %g : tensor<?x128xf16>
}

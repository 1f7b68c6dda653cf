#id = affine_map<(d0) -> (d0)>
func.func @add_prefix(%x: tensor<?xf32>, %y: tensor<?xf32>, %lengths: tensor<2xi64>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %squares = arith.muli %lengths, %lengths : tensor<2xi64>
  %first = tensor.extract %squares[%c0] : tensor<2xi64>
  %length = arith.index_cast %first : i64 to index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %prefix = tensor.extract_slice %y[0] [%length] [2] : tensor<?xf32> to tensor<?xf32>
  %empty = tensor.empty(%size) : tensor<?xf32>
  %sum = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]}
      ins(%prefix, %x : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<?xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?xf32>
  return %sum : tensor<?xf32>
}

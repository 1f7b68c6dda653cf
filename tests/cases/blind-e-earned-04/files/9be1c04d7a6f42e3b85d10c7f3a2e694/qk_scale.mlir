func.func @qk_scale(%x: !torch.vtensor<[?,16],f32>, %shape: !torch.vtensor<[3],si64>, %g: !torch.vtensor<[?,2,16],f32>) -> !torch.vtensor<[?,2,16],f32> attributes {torch.onnx_meta.ir_version = 9 : si64, torch.onnx_meta.opset_version = 19 : si64} {
  %v = torch.operator "onnx.Reshape"(%x, %shape) : (!torch.vtensor<[?,16],f32>, !torch.vtensor<[3],si64>) -> !torch.vtensor<[?,2,16],f32>
  %out = torch.operator "onnx.Mul"(%v, %g) : (!torch.vtensor<[?,2,16],f32>, !torch.vtensor<[?,2,16],f32>) -> !torch.vtensor<[?,2,16],f32>
  return %out : !torch.vtensor<[?,2,16],f32>
}

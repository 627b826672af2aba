using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace LibProbe
{
    /// <summary>
    /// A level with its settings, and the last bake of them. One thread at a time uses it. Settings, options and reports
    /// are JSON. A failure throws ProbeException, and a cancelled call OperationCanceledException.
    /// </summary>
    public sealed class BakeJob : IDisposable
    {
        readonly JobHandle handle;
        int materials, meshes, nodes;

        public BakeJob() => Native.Check(NativeBaker.libprobe_job_create(out handle));

        public void Dispose() => handle.Dispose();

        /// <summary>Of the last bake, verification or export, also if a warning has stopped it.</summary>
        public string Report => handle.WhileAlive(() => Native.Text(NativeBaker.libprobe_job_report(handle)));

        /// <summary>A .gltf or .glb file, in place of any arrays.</summary>
        public void SetLevel(string path)
        {
            Check(NativeBaker.libprobe_job_set_level(handle, Native.Path(path)));
            materials = meshes = nodes = 0;
        }

        /// <summary>The text of a settings file, whose sky images are found from the folder.</summary>
        public void SetSettings(string json, string folder = null) =>
            Check(NativeBaker.libprobe_job_set_settings(handle, Text(Native.NotNull(json, nameof(json))), Text(folder)));

        /// <summary>Returns its number, as AddMesh and AddNode do.</summary>
        public int AddMaterial(BakeMaterial material)
        {
            Native.NotNull(material, nameof(material));
            using (var pins = new Pins())
            {
                var native = new NativeBaker.Material
                {
                    Size = Marshal.SizeOf<NativeBaker.Material>(),
                    BaseColor = material.BaseColor,
                    Emission = material.Emission,
                    Metallic = material.Metallic,
                    Roughness = material.Roughness,
                    Transmission = material.Transmission,
                    AlphaCutoff = material.AlphaCutoff,
                    DoubleSided = material.DoubleSided ? 1 : 0,
                    BaseColorTexture = pins.Add(material.BaseColorTexture),
                    EmissionTexture = pins.Add(material.EmissionTexture),
                };
                Check(NativeBaker.libprobe_job_add_material(handle, ref native));
            }
            return materials++;
        }

        public int AddMesh(BakeMesh mesh)
        {
            int vertices = Native.NotNull(Native.NotNull(mesh, nameof(mesh)).Positions, nameof(mesh.Positions)).Length;
            int triangles = Native.NotNull(mesh.Indices, nameof(mesh.Indices)).Length / 3;
            using (var pins = new Pins())
            {
                var native = new NativeBaker.Mesh
                {
                    Size = Marshal.SizeOf<NativeBaker.Mesh>(),
                    Material = mesh.Material,
                    VertexCount = vertices,
                    TriangleCount = triangles,
                    Positions = pins.Add(mesh.Positions, vertices, nameof(mesh.Positions)),
                    Indices = pins.Add(mesh.Indices, 3L * triangles, nameof(mesh.Indices)),
                    Normals = pins.Add(mesh.Normals, vertices, nameof(mesh.Normals)),
                    Uvs = pins.Add(mesh.Uvs, 2L * vertices, nameof(mesh.Uvs)),
                    Colors = pins.Add(mesh.Colors, vertices, nameof(mesh.Colors)),
                };
                Check(NativeBaker.libprobe_job_add_mesh(handle, ref native));
            }
            return meshes++;
        }

        /// <summary>Places a mesh. The matrix has its columns one after another, and the extras are JSON.</summary>
        public int AddNode(int mesh, float[] matrix = null, string name = null, string extras = null)
        {
            if (matrix != null && matrix.Length != 16) throw new ArgumentException("It needs 16 values.", nameof(matrix));
            Check(NativeBaker.libprobe_job_add_node(handle, mesh, matrix, Text(name), Text(extras)));
            return nodes++;
        }

        /// <summary>Returns the report, as Verify and Export do. Progress comes on the thread that called.</summary>
        public string Bake(string options = null, Action<BakeProgress> progress = null,
            CancellationToken cancel = default(CancellationToken)) =>
            Run(() => NativeBaker.libprobe_job_bake(handle, Text(options)), progress, cancel);

        public string Verify(int points = 500, Action<BakeProgress> progress = null,
            CancellationToken cancel = default(CancellationToken))
        {
            Native.Limit(points, nameof(points));
            return Run(() => NativeBaker.libprobe_job_verify(handle, points), progress, cancel);
        }

        public string Export(string request, CancellationToken cancel = default(CancellationToken)) =>
            Run(() => NativeBaker.libprobe_job_export(handle, Text(Native.NotNull(request, nameof(request)))), null, cancel);

        /// <summary>Reads an earlier bake, to verify or to export it.</summary>
        public void Open(string path) => Check(NativeBaker.libprobe_job_open(handle, Native.Path(path)));

        /// <summary>A copy of the baked file, for ProbeSet.Load.</summary>
        public byte[] GetResult() => handle.WhileAlive(() =>
        {
            Check(NativeBaker.libprobe_job_result(handle, out IntPtr bytes, out UIntPtr size));
            return Native.Bytes(bytes, checked((int)size));
        });

        static byte[] Text(string text) => text == null ? null : Native.Path(text);

        void Check(Status status)
        {
            if (status == Status.Ok) return;
            throw new ProbeException(status, handle.WhileAlive(() => Native.Text(NativeBaker.libprobe_job_message(handle))));
        }

        string Run(Func<Status> call, Action<BakeProgress> progress, CancellationToken cancel)
        {
            cancel.ThrowIfCancellationRequested();
            // An exception must not pass through the baker, so it stops the job and is thrown again here.
            ExceptionDispatchInfo failure = null;
            NativeBaker.OnProgress onProgress = (IntPtr user, ref NativeBaker.Progress told) =>
            {
                try
                {
                    progress?.Invoke(
                        new BakeProgress { Stage = Native.Text(told.Stage), Share = told.Share, SecondsLeft = told.SecondsLeft });
                }
                catch (Exception error)
                {
                    failure = ExceptionDispatchInfo.Capture(error);
                }
                return failure == null && !cancel.IsCancellationRequested ? 1 : 0;
            };
            Check(NativeBaker.libprobe_job_set_progress(handle, onProgress, IntPtr.Zero));
            Status status = call();
            GC.KeepAlive(onProgress);
            failure?.Throw();
            if (status == Status.JobCancelled) throw new OperationCanceledException(cancel);
            Check(status);
            return Report;
        }

        /// <summary>Holds arrays in place for the length of one call.</summary>
        sealed class Pins : IDisposable
        {
            readonly List<GCHandle> handles = new List<GCHandle>();

            public IntPtr Add(Array values, long length, string name)
            {
                if (values == null) return IntPtr.Zero;
                if (values.Length != length) throw new ArgumentException($"It has {values.Length} values, and needs {length}.", name);
                handles.Add(GCHandle.Alloc(values, GCHandleType.Pinned));
                return handles[handles.Count - 1].AddrOfPinnedObject();
            }

            public NativeBaker.Texture Add(BakeTexture texture) => texture == null ? new NativeBaker.Texture() : new NativeBaker.Texture
            {
                Texels = Add(Native.NotNull(texture.Texels, nameof(texture.Texels)), 4L * texture.Width * texture.Height, nameof(texture.Texels)),
                Width = texture.Width,
                Height = texture.Height,
            };

            public void Dispose()
            {
                foreach (GCHandle pinned in handles) pinned.Free();
            }
        }
    }
}

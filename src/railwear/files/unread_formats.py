"""File formats that users bring and railwear does not read, so that a refusal can name them."""

import re
from pathlib import Path

from railwear.errors import InputError

OPENING_BYTES = 4096
"""As much of a file as tells its format."""
_AS_TABLE = "save it as xlsx or CSV"
_AS_ROUTE = "export the alignment as LandXML or IFC 4.3, or list its curves as in config/route_template.csv"
_AS_RECORD = "export it as CSV, with a heading and a unit for each column"
# What a file begins with, or else its extension; its name; and the remedy.
_FORMATS = (
    (rb"", ".dgn", "a MicroStation drawing (DGN)", _AS_ROUTE),
    (rb"\xd0\xcf\x11\xe0", "", "an old or password-protected Office file (such as .xls)", _AS_TABLE),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "", "an OpenDocument file (such as .ods)", _AS_TABLE),
    (rb"", ".xlsb", "a binary Excel workbook (.xlsb)", _AS_TABLE),
    (rb"", ".docx", "a Word document", f"copy the table to a spreadsheet, and {_AS_TABLE}"),
    (rb"", ".kmz", "a Google Earth file (KMZ)", _AS_ROUTE),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!", ".zip .ifczip .railmlx", "a compressed archive", "unpack it"),
    (rb"%PDF-", "", "a PDF document", f"copy the table to a spreadsheet, and {_AS_TABLE}"),
    (rb"\x89PNG|\xff\xd8\xff", "", "a picture", "give the numbers as a table"),
    (rb"AC10\d\d\x00", "", "an AutoCAD drawing (DWG)", f"for a profile, save it as DXF; for a route, {_AS_ROUTE}"),
    (rb"\x00\x00\x27\x0a", "", "an ESRI shapefile", _AS_ROUTE),
    (rb"SQLite format 3", "", "a GeoPackage or SQLite database", f"export the table, and {_AS_TABLE}"),
    (rb"\x00\x01\x00\x00Standard (?:Jet|ACE)", "", "an Access database", f"export the table, and {_AS_TABLE}"),
    (rb"MATLAB \d", "", "a MATLAB file", _AS_RECORD),
    (rb"\x89HDF", "", "an HDF5 file", _AS_RECORD),
    (rb"TDSm", "", "a LabVIEW TDMS file", _AS_RECORD),
    (rb"PAR1", "", "a Parquet file", _AS_RECORD),
    (rb".*header\.end.*\bdata\.begin", ".tre", "a SIMPACK track excitation (.tre)", _AS_RECORD),
    (rb"", ".trc", "a SIMPACK track (.trc)", _AS_ROUTE),
    (rb'(?:\xef\xbb\xbf)?\s*\{.*"Feature(?:Collection)?"', "", "GeoJSON", _AS_ROUTE),
    (rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"', "", "JSON", _AS_TABLE),
)
_XML_ROOTS = {
    "kml": ("a Google Earth file (KML)", _AS_ROUTE),
    "gpx": ("a GPS track (GPX)", _AS_ROUTE),
    "osm": ("OpenStreetMap data", _AS_ROUTE),
    "opendrive": ("an OpenDRIVE road", _AS_ROUTE),
    "ifcxml": ("ifcXML", "export it as an .ifc file"),
    "featurecollection": ("GML", _AS_ROUTE),
    "workbook": ("an Excel 2003 XML workbook", _AS_TABLE),
    "html": ("a web page (HTML)", f"open it in a spreadsheet program, and {_AS_TABLE}"),
}


def refuse_unread_format(content: bytes, path: Path) -> None:
    """Raise an error that names the file's format, if it is one that no reader takes."""
    for opening, extensions, name, remedy in _FORMATS:
        if path.suffix.lower() in extensions.split() or (opening and re.match(opening, content[:OPENING_BYTES], re.S)):
            raise _error(path, name, remedy)


def unread_xml_error(root: str, path: Path) -> InputError | None:
    """The same for XML, by the lower-case name of its root."""
    return _error(path, *_XML_ROOTS[root]) if root in _XML_ROOTS else None


def _error(path: Path, name: str, remedy: str) -> InputError:
    return InputError(f"{path}: it is {name}, which railwear does not read; {remedy}")
